"""Telling the user's faults, and the machine's, from our own bugs."""

from cyclopts import CycloptsError
from pydantic import ValidationError

from catan_diplo_train.runs.settings import Tuning

TRAIN_EXTRA = {"torch", "safetensors", "tensorboard", "filelock"}
TRAIN_EXTRA |= {"stable_baselines3", "sb3_contrib"}
OUT_OF_MEMORY = ("DefaultCPUAllocator", "out of memory")  # as torch says it, in a RuntimeError
BAD_PATH = ("Could not determine home directory", "Symlink loop")  # and as pathlib does
NUL_IN_PATH = "embedded null"


def message_for(error: Exception) -> str | None:
    """Return what the command should say, or None for a bug, which needs its traceback."""
    from catan_diplo_env.core.refusals import is_refusal
    from catan_diplo_env.core.validation import BrokenGameError, IllegalActionError, faults_of

    match error:
        case CycloptsError(__cause__=ValidationError() as cause):
            return f"Bad settings: {faults_of(Tuning, cause)}"
        case ModuleNotFoundError(name=name) if name in TRAIN_EXTRA:
            advice = 'Install the train extra: pip install "catan-diplo-env[train]"'
            return f"this needs {name}. {advice}"
        case OSError(filename=file, strerror=cause) if file is not None:
            return f"{file}: {cause}"
        case MemoryError():
            return str(error) or "Out of memory"
        case RuntimeError() if any(words in str(error) for words in OUT_OF_MEMORY):
            return f"Out of memory: {str(error).splitlines()[0]}"
        case RuntimeError() if str(error).startswith(BAD_PATH):
            return f"Cannot follow a path: {error}"
        case ModuleNotFoundError(name="distributed") | BrokenGameError():
            return str(error)
        case CycloptsError() | OSError():
            return str(error)
        case IllegalActionError():  # which only code can have chosen
            return None
        case UnicodeEncodeError(object=text, encoding=encoding):
            return f"Cannot write {text!a:.200} in the encoding {encoding}"
        case ValueError() if NUL_IN_PATH in str(error):
            return "A path cannot hold a null character"
        case ValueError() if is_refusal(error):
            return str(error)
    return None
