"""Finds the passages that bear on a question."""

import os

# Without it, importing onnxruntime writes a device id and queues telemetry. Its own function for this comes too late.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
