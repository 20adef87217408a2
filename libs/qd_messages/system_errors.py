"""The operating system's errors, in a person's language."""

import errno

from qd_messages.sentence import Sentence, say, verbatim


def cause_of(error: OSError) -> Sentence:
    """The usual causes are in the catalogue, and any other is in the system's own words."""
    causes = {
        errno.ENOENT: say("general.no_such_file"),
        errno.EACCES: say("general.permission_denied"),
        errno.EISDIR: say("general.is_a_folder"),
        errno.ENOSPC: say("general.disk_full"),
        errno.EADDRINUSE: say("general.address_in_use"),
    }
    return causes.get(error.errno or 0) or verbatim(error.strerror or str(error))
