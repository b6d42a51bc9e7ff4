#!/usr/bin/env python3
"""Opens real reports in headless Chromium, wide and narrow. Screenshots go to build/report/."""

import html
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUT = ROOT / "build/report"
WIDTHS = (1280, 360)

# A report runs no script, so a page around it does the measuring.
PROBE = """<!DOCTYPE html><body style="margin: 0">
<iframe src="%s" width="%d" height="2400" style="border: 0" onload="probe(this.contentDocument)"></iframe>
<script>
function probe(page) {
  const all = selector => [...page.querySelectorAll(selector)];
  const folded = all("body > details:not([open])").length;
  all("details").forEach(details => details.open = true);
  const width = page.documentElement.clientWidth;
  const ids = all("[id]").map(element => element.id);
  const facts = {
    sideways: page.documentElement.scrollWidth > width,
    clipped: all("svg, td:not(.trace td), .trace div, article").filter(element => element.getBoundingClientRect().right > width).length,
    active: all("script, img, iframe, object, link, [src], [onload], [onerror]").length,
    dead_links: all("a").filter(link => !page.getElementById(link.getAttribute("href").slice(1))).length,
    repeated_ids: ids.length - new Set(ids).size,
    folded,
    findings: all(".finding").length,
    rows: all("tr[id^=claim]").length,
    articles: all("article").length,
    drawings: all(".graph svg").filter(svg => svg.getBoundingClientRect().height > 30).length,
    figures: all("figure svg").length,
    text: all("td.claim, .graph text").map(element => element.textContent).join("\\n"),
  };
  all("details").forEach(details => details.open = false);
  document.body.insertAdjacentHTML("beforeend", "<pre id=facts></pre>");
  document.getElementById("facts").textContent = JSON.stringify(facts);
}
</script>"""


def chromium(page, *flags):
    program = shutil.which("chromium") or sys.exit("chromium is not on the PATH")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        return subprocess.run(
            [program, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
             "--disable-background-networking", "--disable-component-update", "--allow-file-access-from-files",
             f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else []), *flags, page.as_uri()],
            capture_output=True, text=True, check=True, timeout=300).stdout


def faults_in(name, program, patterns, figures, texts):
    results, report = OUT / f"{name}.json", OUT / f"{name}.html"
    ran = subprocess.run([program, "check", *patterns, "--json"], env=os.environ | {"LEMMACHECK_OUTPUT": str(OUT)},
                         capture_output=True, check=False)
    results.write_bytes(ran.stdout)
    subprocess.run([program, "report", results, "-o", report], check=True)
    claims = json.loads(ran.stdout)["claims"]
    findings = json.loads(ran.stdout).get("findings", [])
    cases = [json.dumps(claim["counterexample"]) for claim in claims if "counterexample" in claim]
    drawn = [case for case in cases if re.search(r'lemmacheck-graph|"(vertices|accepts|tapes)":', case)]
    wanted = {"sideways": False, "clipped": 0, "active": 0, "dead_links": 0, "repeated_ids": 0, "rows": len(claims),
              "articles": len(cases), "drawings": len(drawn), "figures": figures,
              "findings": len(findings), "folded": 2 if findings else 0}
    for width in WIDTHS:
        probe = OUT / f"{name}-{width}.html"
        probe.write_text(PROBE % (report.name, width))
        dom = chromium(probe, "--dump-dom", f"--window-size={width},2400", f"--screenshot={probe.with_suffix('.png')}")
        facts = json.loads(html.unescape(re.search(r'<pre id="facts">(.*?)</pre>', dom, re.DOTALL)[1]))
        yield from (f"{probe.name}: {key} is {facts[key]}, not {wanted[key]}" for key in wanted if facts[key] != wanted[key])
        yield from (f"{probe.name}: {text} is not shown" for text in texts if text not in facts["text"])


def main():
    shutil.rmtree(OUT, ignore_errors=True)
    OUT.mkdir()
    faults = [
        *faults_in("paper", ROOT / "build/lemmacheck", ["--cases", "200", "--jobs", "2"], 3, ["(t·e(f(x)), u, t)"]),
        *faults_in("markup", ROOT / "build/ctest/fixture", ["page.markup", "bad.text"], 0,
                   ["</svg><script>alert(1)</script> &amp;", '<img src=x>&lt;"\\N']),
    ]
    page = (OUT / "paper.html").read_text()
    for name, title in (("gate", "The gate of Lemma B.8"), ("decoding-step", "One decoding step")):
        plot = re.search(r"<svg xmlns.*?</svg>", page[page.index(f"<h4>{title}"):], re.DOTALL)[0] + "\n"
        (OUT / f"{name}.svg").write_text(plot)
        kept = ROOT / f"docs/{name}.svg"
        if not kept.exists() or kept.read_text() != plot:
            faults.append(f"docs/{name}.svg is not the report's figure; copy build/report/{name}.svg over it")
    print(*faults, f"report: {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
