from .arguments import Commands, add_command, add_model_option
from .dispatch import run_command

__all__ = ["Commands", "add_command", "add_model_option", "run_command"]
