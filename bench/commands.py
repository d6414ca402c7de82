"""The commands beside `build`. Each function takes a corpus, and returns seconds keyed by their columns."""

import subprocess

from corpus import as_latex
from timing import site_gen, type_after, under_serve

DESCRIPTION = "description: |\n  "  # The prose of each entry starts after this.


def configure(root, options="{}"):
    (root / "docs").mkdir(exist_ok=True)
    (root / "mkdocs.yml").write_text(f"site_name: Bench\ntheme: material\nplugins: [site-gen: {options}]\n")


def after_typing(root, file, anchor, *arguments):
    type_after(root / file, anchor)
    return site_gen(root, *arguments)


def other_commands(root):
    configure(root)
    figures = {"cold": site_gen(root, "build"), "verify": site_gen(root, "verify")}
    (root / ".gitignore").write_text("site\n.cache\nlog\n")
    git = ["git", "-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        subprocess.run([*git, *arguments], cwd=root, check=True, capture_output=True)
    figures["entry edited"] = after_typing(root, "entries/e1.yaml", DESCRIPTION, "build")
    figures["diff after that"] = site_gen(root, "diff")
    figures["docstring edited"] = after_typing(root, "demos/e0.py", "Fits ", "build")
    return figures


def from_latex(root):
    configure(root)
    as_latex(root)
    book, anchor = root / "book.tex", "{e1}{description={"
    return {
        "first import": site_gen(root, "import-latex", "book.tex"),
        "import after an edit": after_typing(root, book, anchor, "import-latex"),
        "build after that": site_gen(root, "build"),
        "LaTeX under serve": under_serve(root, book, anchor)[0],
    }


def with_pdfs(root):
    configure(root)
    site_gen(root, "build")
    figures = {"edit without PDFs": after_typing(root, "entries/e1.yaml", DESCRIPTION, "build")}
    configure(root, "{pdf: true}")
    figures["first with PDFs"] = site_gen(root, "build")
    figures["edit with PDFs"] = after_typing(root, "entries/e1.yaml", DESCRIPTION, "build")
    return figures
