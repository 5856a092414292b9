# Where each sense has its own spellings, the corpus is its own training data: no seeds, no
# examples. The model never sees the spelling, so it says which one the context calls for.
targets:
  their/there:                  # labels every "their" and "there", to find slips
    senses:
      their: {forms: [their]}
      there: {forms: [there]}

  RA:                           # learns from the long forms, and labels only the abbreviation
    forms: [RA, R.A.]
    senses:
      arthritis: {forms: [rheumatoid arthritis]}
      atrium: {forms: [right atrium]}
