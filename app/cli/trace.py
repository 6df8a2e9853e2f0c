"""enfilade trace"""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from app.cli.scenario_output import check_is_free, check_suffix
from engine.editing.documents import editable_document
from engine.editing.tracing.proposals import USUAL_AMOUNT, summary, with_proposals
from engine.editing.tracing.tracer import Tracer
from engine.files.disk import read_bytes
from engine.files.fights.database import is_fight_file
from engine.files.overwriting import refusing_to_overwrite_inputs
from engine.files.pictures import LARGEST_PICTURE
from engine.files.scenarios.bundled import find_scenario
from engine.files.scenarios.loading import set_up
from engine.files.scenarios.scenario_files import read_raw_scenario, write_raw_scenario
from engine.scenario.problems import bad_file


def run(options: Namespace) -> int:
    path, output = find_scenario(options.file), Path(options.output)
    check_suffix(output)
    if is_fight_file(path):
        raise bad_file(path, "this is a fight; to trace its map, open it and choose File > Edit the map")
    with refusing_to_overwrite_inputs(output, path):
        raw = read_raw_scenario(path)
        mask = read_bytes(Path(options.mask), LARGEST_PICTURE) if options.mask else None
    check_is_free(output, options.force)
    raw = replace(raw, document=editable_document(set_up(raw.document, 0, path, raw.pictures).loaded))
    with tqdm(total=1, leave=False, disable=None, bar_format="{l_bar}{bar}") as bar:

        def progress(share: float, doing: str) -> None:
            bar.n = share
            bar.set_description(doing)

        if mask is None:
            tracing = Tracer(path).by_example(raw, progress=progress)
        else:
            tracing = Tracer(path).from_mask(raw.document, mask, options.mask)
        proposals = tracing(options.amount or USUAL_AMOUNT)
    write_raw_scenario(output, replace(raw, document=with_proposals(raw.document, proposals)))
    print(f"{output}: found {summary(proposals)}")
    return 0
