name: gatekit
description: Holds a branch to its base's gatekit policy, with `scan` and `verify`.
inputs:
  base:
    description: The branch or commit to compare with. By default the pull request's base, or else the default branch.
    default: ""
  verify:
    description: Whether to run the policy's checks too. Give "false" if it has none.
    default: "true"
  sarif:
    description: A file to write the findings to, as SARIF.
    default: ""
  deno-version:
    description: The Deno to install. Give "" to use the one that the job has.
    default: v2.x
runs:
  using: composite
  steps:
    - if: inputs.deno-version != ''
      uses: denoland/setup-deno@v2
      with:
        deno-version: ${{ inputs.deno-version }}
    - shell: bash
      env:
        BASE: ${{ inputs.base || github.event.merge_group.base_sha }}
        BRANCH: ${{ github.base_ref || github.event.repository.default_branch }}
        SARIF: ${{ inputs.sarif }}
        VERIFY: ${{ inputs.verify }}
      run: |
        gatekit="$GITHUB_ACTION_PATH/../../../.ci/gatekit"
        base=${BASE:-origin/$BRANCH}
        status=0
        sh "$gatekit" scan "--base=$base" --format github ${SARIF:+"--sarif=$SARIF"} || status=1
        if [ "$VERIFY" != false ]; then sh "$gatekit" verify "--policy-from=$base" || status=1; fi
        exit "$status"
