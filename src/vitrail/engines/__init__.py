"""Arrays in, arrays out: OpenVINO on a CPU, PyTorch elsewhere."""
