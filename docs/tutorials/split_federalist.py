"""Cut Project Gutenberg's Federalist (no. 1404) into the tutorial's files. Usage: python split_federalist.py BOOK"""

import re
import sys
from pathlib import Path

GREETING = "To the People of the State of New York"
END = re.compile(r"^(FEDERALIST\.? No\. \d+\s*$|\*\*\* ?END OF|End of (the )?Project Gutenberg)", re.MULTILINE)
NOT_HAMILTON = {
    "jay": [2, 3, 4, 5, 64],
    "madison": [10, 14, *range(37, 49)],
    "joint": [18, 19, 20],
    "disputed": [*range(49, 59), 62, 63],
}

if len(sys.argv) != 2 or not Path(sys.argv[1]).is_file():
    sys.exit("Give the book's file, as in: python split_federalist.py federalist.txt")

# A paper is taken from its greeting on, since the heading above that names its author.
papers = Path(sys.argv[1]).read_text("utf-8").split(GREETING)[1:]
if len(papers) != 85:
    sys.exit(f"This file has {len(papers)} papers, not 85. It must be the plain text of Project Gutenberg's no. 1404.")

authors = {number: author for author, numbers in NOT_HAMILTON.items() for number in numbers}
rows = ["id,author"]
Path("federalist/papers").mkdir(parents=True, exist_ok=True)
for number, paper in enumerate(papers, 1):
    Path(f"federalist/papers/{number:02}.txt").write_text(f"{GREETING}{END.split(paper)[0].rstrip()}\n", "utf-8")
    rows.append(f"{number:02},{authors.get(number, 'hamilton')}")
Path("federalist/metadata.csv").write_text("\n".join(rows) + "\n", "utf-8")
print("Wrote 85 papers to federalist/papers, and their authors to federalist/metadata.csv.")
