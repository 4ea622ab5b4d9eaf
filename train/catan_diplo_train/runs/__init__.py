"""What a training run needs around its algorithm: settings, a folder, logs and an evaluation."""
