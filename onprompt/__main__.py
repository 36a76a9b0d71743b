"""`python -m onprompt`."""

from onprompt.commands import main

if __name__ == "__main__":
    main()
