- id: checkpoint
  name: Checkpoint
  description: Verify that the tasks this branch ticks are done in what is staged. Builds Checkpoint, with Go and a C compiler.
  entry: checkpoint verify --staged
  language: golang
  pass_filenames: false
  always_run: true

- id: checkpoint-system
  name: Checkpoint
  description: The same, with the checkpoint that is on PATH.
  entry: checkpoint verify --staged
  language: system
  pass_filenames: false
  always_run: true
