# The sample's code is known, so its checks may also run on a machine that has no sandbox.
sandbox:
  required: false
