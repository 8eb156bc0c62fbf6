"""Run a labelling round against a real Label Studio, on loopback.

    python bench/labelstudio_round.py PERSNER WORK_FOLDER

It selects a batch, imports it, checks the highlights in Chromium, annotates through
the API, exports, and trains on the export. WORK_FOLDER keeps export.json and a
picture of each task. "make test-labelstudio" installs what it needs and runs it.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import requests
from playwright.sync_api import sync_playwright

ROOT = Path(__file__).resolve().parents[1]
USER, PASSWORD, TOKEN = "labeller@example.com", uuid.uuid4().hex, uuid.uuid4().hex
# Emoji and ZWNJ come before names, where a wrong unit of offsets would show.
# The first three lines are asked for whole, and the rest as stretches.
POOL = """\
😀🎉 می‌گویند علی رضایی دیروز به اصفهان رفت.
خیابان‌ها و کوچه‌های 👨‍👩‍👧 بندر عباس خلوت بود.
<b>رئیس</b> بانک ملی از خلیج فارس بازدید کرد.
باران تا صبح ادامه داشت و دانشجویان با آرش درباره تاریخ زنجان گفتگو کردند.
قیمت نان در بازار تبریز پایین آمد.
"""
NAMES = {"علی رضایی": "PER", "آرش": "PER", "بانک ملی": "ORG"} | dict.fromkeys(
    ["اصفهان", "بندر عباس", "خلیج فارس", "زنجان", "تبریز"], "LOC"
)
SKIPPED = "تبریز"


@contextmanager
def label_studio(work: Path) -> Iterator[str]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    offline = {
        "COLLECT_ANALYTICS": "false",
        "LATEST_VERSION_CHECK": "false",
        "SENTRY_DSN": "",
        "FRONTEND_SENTRY_DSN": "",
        "LABEL_STUDIO_BASE_DATA_DIR": str(work / "data"),
    }
    command = [str(Path(sys.executable).with_name("label-studio")), "start", "--no-browser"]
    command += ["--internal-host", "127.0.0.1", "--port", str(port), "--enable-legacy-api-token"]
    command += ["--username", USER, "--password", PASSWORD, "--user-token", TOKEN]
    with (work / "server.log").open("w") as log:
        server = subprocess.Popen(command, env=os.environ | offline, stdout=log, stderr=log)
    try:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    yield f"http://127.0.0.1:{port}"
                    return
            time.sleep(1)
        sys.exit(f"Label Studio did not start; see {log.name}")
    finally:
        server.terminate()
        server.wait()


def highlights(url: str, project: int, tasks: list[Any], work: Path) -> Iterator[list[str]]:
    """Yield what "Label All Tasks" marks in each task. It moves on once the caller has annotated that one."""
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route(lambda address: not address.startswith(url), lambda route: route.abort())
        page.goto(f"{url}/user/login/")
        page.fill("#email", USER)
        page.fill("#password", PASSWORD)
        page.press("#password", "Enter")
        page.wait_for_url(lambda address: "login" not in address)
        for task in tasks:
            guessed = [region["value"]["text"] for region in task["predictions"][0]["result"]]
            page.goto(f"{url}/projects/{project}/data?labeling=1")
            text = page.locator("[class*=richtext__container]").first
            text.wait_for(timeout=120_000)
            marks = page.locator(".htx-highlight")
            if guessed:
                marks.first.wait_for()
            page.screenshot(path=work / f"task-{task['id']}.png")
            assert marks.all_text_contents() == guessed, (marks.all_text_contents(), guessed)
            assert text.evaluate("e => getComputedStyle(e).direction") == "rtl"
            assert task["data"]["text"] in (text.text_content() or ""), "markup in the text must stay text"
            yield guessed


def annotation(text: str) -> dict[str, Any]:
    if SKIPPED in text:
        return {"result": [], "was_cancelled": True}
    values = [
        {"start": text.index(name), "end": text.index(name) + len(name), "labels": [kind]}
        for name, kind in NAMES.items()
        if name in text
    ]
    return {"result": [{"from_name": "label", "to_name": "text", "type": "labels", "value": v} for v in values]}


def main() -> None:
    work = Path(sys.argv[2])
    work.mkdir(parents=True)
    pool, whole, batch, config, model = (work / name for name in ("pool", "whole", "batch", "config", "model"))
    export = work / "export.json"
    pool.write_text(POOL, encoding="utf-8")

    def persner(*args: str | Path) -> str:
        return subprocess.run([sys.argv[1], *args], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout

    earlier = ROOT / "testdata/train.conll"
    persner("train", "--out", model, earlier)
    select: list[str | Path] = ["select", "--model", model, "--labelled", earlier]
    whole.write_text("".join(POOL.splitlines(keepends=True)[:3]), encoding="utf-8")
    persner(*select, "--strategy", "diverse", "--out", batch, "--config", config, whole)
    offered = json.loads(batch.read_text(encoding="utf-8")) + json.loads(persner(*select, "--labelled", batch, pool))
    with label_studio(work) as url:

        def api(method: str, path: str, body: object = None) -> requests.Response:
            response = requests.request(method, f"{url}/api/{path}", json=body, headers=headers, timeout=300)
            response.raise_for_status()
            return response

        headers = {"Authorization": f"Token {TOKEN}"}
        project = api("POST", "projects/", {"title": "persner", "label_config": config.read_text()}).json()["id"]
        api("POST", f"projects/{project}/import", offered)
        tasks = api("GET", f"tasks/?project={project}&fields=all").json()["tasks"]
        assert len(tasks) == POOL.count("\n")
        seen = set()
        for task, marked in zip(tasks, highlights(url, project, tasks, work), strict=True):
            seen.update(marked)
            for _ in range(2 if task is tasks[0] else 1):  # one is labelled twice
                api("POST", f"tasks/{task['id']}/annotations/", annotation(task["data"]["text"]))
        assert seen >= {"علی رضایی", "اصفهان", "بندر عباس", "خلیج فارس"}, seen
        export.write_bytes(api("GET", f"projects/{project}/export?exportType=JSON&download_all_tasks=true").content)

    persner("train", "--out", model, earlier, export)
    records = [json.loads(line) for line in persner("tag", "--model", model, pool).splitlines()]
    learnt = {e["text"]: e["type"] for record in records for e in record["entities"]}
    assert all(learnt.get(name) == kind for name, kind in NAMES.items() if name != SKIPPED), learnt
    print("The round works: highlights, export and retraining.")


if __name__ == "__main__":
    main()
