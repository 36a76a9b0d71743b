"""The error that users are meant to see."""


class OnpromptError(Exception):
    """Something that the user can put right. The message names the cause and the fix."""
