# Three words of the sample corpus. Run it with:
#   wsd bootstrap --config conf/demo.yaml --corpus sample/corpus --store build/demo
language: en
targets:
  crane:                # matches crane, cranes and Crane's
    senses:
      bird: {seeds: [bird, wetland, nest]}
      machine: {seeds: [construction, lift, tower]}
  bass:
    senses:
      fish: {seeds: [fish, lake, angler]}
      music: {seeds: [guitar, band, drums]}
  mercury:
    senses:
      planet: {seeds: [planet, orbit, sun]}
      metal: {seeds: [toxic, thermometer, metal]}
