"""The exceptions that kassay raises."""


class Unsupported(NotImplementedError):
    """The code may be right, but the emulator cannot run it."""


class VerificationError(AssertionError):
    """A launcher gave a wrong result, had a finding, or could not be checked at all."""
