- id: gatekit-scan
  name: gatekit scan
  description: Judges what is staged by the rules on content, the secret gates and the test of weakened checks.
  entry: .ci/gatekit scan --staged
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-commit]
- id: gatekit-message
  name: gatekit scan (message)
  description: Judges the commit's message.
  entry: .ci/gatekit scan --message
  language: script
  stages: [commit-msg]
- id: gatekit-verify
  name: gatekit verify
  description: Runs the policy's checks on the commit that is checked out.
  entry: .ci/gatekit verify --rev HEAD
  language: script
  pass_filenames: false
  always_run: true
  stages: [pre-push]
