from .chunks import in_chunks
from .processes import start_module
from .supervision import checkpoint, interruptible, supervised_by
from .threads import thread_count

__all__ = [
    "checkpoint",
    "in_chunks",
    "interruptible",
    "start_module",
    "supervised_by",
    "thread_count",
]
