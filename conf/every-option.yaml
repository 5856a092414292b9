# Every key of the configuration. Only `targets` is required. Values are text, so seeds such as
# no, on or 1990 need no quotes.
language: en                    # any code that spaCy knows
analysis: surface               # or parsed; --analysis overrides it
pipeline: en_core_web_sm        # for parsed and pos: an installed spaCy pipeline, or its folder

# These five may also be set per target.
case_sensitive: false
acronym: false                  # true: the senses are long forms; see docs/acronyms.md
one_sense_per_document: true    # a document's other occurrences sway an unclear one
min_confidence: 0               # below it, the sense is null
all_senses_named: false         # if true, no occurrence is labelled `other`

targets:
  crane:
    min_confidence: 0.7
    ban: [japan]                # never make a rule of these
    senses:
      bird:
        seeds:
          - heron               # a word nearby, in any inflection
          - nature reserve      # a phrase
          - whooping _          # a position: _ stands for the target
        pin: ['"sandhill" just before']   # always decides; written as a seed or as a rule
      machine:
        definition: a tall machine that lifts and moves heavy loads on a building site

  FISH:
    case_sensitive: true        # leaves "fish" alone
    forms: [FISH, F.I.S.H.]     # instead of the name and its inflections
    senses:
      assay: {seeds: [chromosome, probe], pos: name}   # or noun, verb, adjective, adverb
      protocol: {seeds: [ssh, transfer]}
