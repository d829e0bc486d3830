"""`python -m benchmarks.labelling_class CORPORA` times labelling on a real server, and kills it.

Each person accepts a sentence every two seconds, which is faster than anyone reads.
"""

import html
import json
import re
import secrets
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import psutil

from benchmarks.labelling import as_text
from benchmarks.server import Visit, summary
from benchmarks.serving import Client, Server, kill
from hmmcore import read_corpus

PAUSE_SECONDS, SENTENCES_EACH = 2, 15
LABELS = "NAME, ORG, TITLE, EDU, PRO, CONT, RACE, LOC"
FORM = "application/x-www-form-urlencoded"


class Person:
    def __init__(self, port: int, text: str, base: str = "") -> None:
        token = secrets.token_urlsafe()
        self.client = Client(port, {"HX-Request": "true", "Authorization": f"Bearer {token}"})
        form = {"text": text, "labels": LABELS, "entities_base": base}
        self.client.send("POST", "/label", urlencode(form).encode(), FORM)
        self.project = re.findall(r'href="(/label/[\w-]{16})"', self.read("/label"))[0]

    def read(self, url: str) -> str:
        return self.client.get(url).body.decode()

    def label(self, truth: dict[str, object], delay: float) -> list[Visit]:
        time.sleep(delay)
        page, visits = self.read(self.project), []
        for _ in range(SENTENCES_EACH):
            time.sleep(PAUSE_SECONDS)
            ((url, shown),) = re.findall(r"""action="(\S+)".*\s+data-editor='(.*?)'""", page)
            suggested = html.unescape(re.findall("""name="suggested" value='(.*?)'""", page)[0])
            marks = json.dumps(truth.get(json.loads(shown)["text"], json.loads(suggested)))
            form = {"accept": "on", "version": 0, "marks": marks, "suggested": suggested}
            start = time.perf_counter()
            status, body = self.client.send("POST", url, urlencode(form).encode(), FORM)
            visits.append(Visit(1000 * (time.perf_counter() - start), status, len(body)))
            page = body.decode()
        return visits

    def seconds_to_learn(self) -> float:
        start = time.perf_counter()
        while "still learning" in self.read(f"{self.project}/progress"):
            time.sleep(0.1)
        return time.perf_counter() - start


def learners(server: Server) -> list[psutil.Process]:
    children = server.process.children(recursive=True)
    return [child for child in children if "hmmweb.labelling.learner" in child.cmdline()]


def main(corpora: Path) -> None:
    sentences = as_text(read_corpus(corpora / "resume" / "train.txt"), "zh")
    truth: dict[str, object] = {sentence.text: sentence.marks for sentence in sentences}
    resumes = "\n\n".join(truth)
    book = (corpora / "books" / "hongloumeng.txt").read_text("utf-8")
    classes = {
        "one person": [(resumes, "")],
        "one person, from zh-news": [(resumes, "zh-news")],
        "one person, a novel": [(resumes + book, "")],
        "30 people, half from zh-news": [(resumes, ""), (resumes, "zh-news")] * 15,
    }
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)) as server:
        for name, projects in classes.items():
            people = [Person(server.port, *project) for project in projects]
            with ThreadPoolExecutor(len(people)) as pool:
                working = [
                    pool.submit(person.label, truth, PAUSE_SECONDS * number / len(people))
                    for number, person in enumerate(people)
                ]
                memory = 0
                while not all(work.done() for work in working):
                    time.sleep(0.25)
                    with suppress(psutil.Error):
                        memory = max(memory, sum(p.memory_info().rss for p in learners(server)))
            visits = [visit for work in working for visit in work.result()]
            print(
                f"{name}: next sentence {summary(visits)}; the first person's model "
                f"{people[0].seconds_to_learn():.1f} s behind; learners {memory / 2**20:.0f} MB",
                flush=True,
            )
        left = learners(server)
        server.kill()
        kill(left)
        server.start()
        kept = sum(len(p.read(f"{p.project}/corpus.jsonl").splitlines()) for p in people)
        print(f"after a kill: {kept} of {len(visits)} accepted sentences")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
