"""Policy files made without training."""

import json

import safetensors.torch

from catan_diplo_env.agents import policies_for


def trained_with(path, options=None, **settings):
    """Write the shipped policy for Catan, as if it had been trained with other settings."""
    shipped = policies_for("catan")["learned"].path
    with safetensors.safe_open(shipped, "pt") as file:
        header = file.metadata()
    if options:
        own = {name: value for name, value in options.items() if name != "autopilot"}
        header["options"], settings["options"] = json.dumps(own), options
    header["settings"] = json.dumps(json.loads(header["settings"]) | settings)
    safetensors.torch.save_file(safetensors.torch.load_file(shipped), path, header)
    return str(path)
