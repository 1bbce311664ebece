"""Takes a page of the manual apart: its code blocks, the code in its text, its links and its headings."""
import re
from collections import namedtuple

Block = namedtuple("Block", "section language text")
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)


class Page:
    def __init__(self, path):
        text = path.read_text(encoding="utf-8")
        prose = FENCE.sub("", text)
        self.path = path
        self.blocks, section = [], ""
        for match in re.finditer(rf"{FENCE.pattern}|^#+ ([^\n]*)", text, FENCE.flags):
            section = match[3] or section
            if not match[3]:
                self.blocks.append(Block(section, match[1], match[2]))
        self.spans = [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose)]
        self.links = re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`]+`", "", prose))
        self.anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                        for heading in re.findall(r"^#+ (.*)", prose, re.MULTILINE)]


def commands_in(script):
    """The commands of some lines of shell, without their comments."""
    lines = re.sub(r"(^|\s)#.*", "", script.replace("\\\n", " "), flags=re.MULTILINE).splitlines()
    return [command.strip() for line in lines for command in line.split("&&") if command.strip()]
