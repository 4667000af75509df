"""Prints Markdown tables."""


def row(*cells: str) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def header(*names: str) -> None:
    row(*names)
    row("---", "---", *["--:"] * (len(names) - 2))
