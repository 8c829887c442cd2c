name: Upload to a folder
description: Stands in for actions/upload-artifact with archive set to false, and refuses the names that it refuses

inputs:
  path:
    description: One file, whose name becomes the artifact's.
    required: true
  archive:
    description: Must be false.
    default: "true"

outputs:
  artifact-url:
    description: Where the artifact can be had.
    value: ${{ steps.copy.outputs.url }}

runs:
  using: composite
  steps:
    - id: copy
      shell: bash
      run: |
        name=${FILE##*/}
        [[ $ARCHIVE == false && $name != *[\":\<\>\|*?\\]* && ! -e $ARTIFACTS/$name ]] || exit 1
        cp "$FILE" "$ARTIFACTS/$name"
        echo "url=$GITHUB_SERVER_URL/artifacts/$name" >>"$GITHUB_OUTPUT"
      env:
        FILE: ${{ inputs.path }}
        ARCHIVE: ${{ inputs.archive }}
