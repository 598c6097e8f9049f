import json
import shutil
import sys

import pandas as pd
from project import ROOT

SMALL = "ant bee fly spider mouse frog sparrow butterfly pea grape cherry spoon pencil key cup apple"
LARGE = "whale elephant horse cow bear truck bus ship airplane train house church bridge tower castle boat"


def test_a_task_is_one_folder_and_one_line(small_project):
    project = small_project
    shutil.copytree(ROOT / "tests" / "toy_task", project.root / "lexiscope" / "tasks" / "size")
    with (project.root / "lexiscope" / "tasks" / "registry.py").open("a") as registry:
        registry.write('from lexiscope.tasks.size.task import SizeTask; TASKS["size"] = SizeTask()\n')
    rows = [(word, size) for size, words in ((1, SMALL), (9, LARGE)) for word in words.split()]
    pd.DataFrame(rows, columns=["Word", "Size"]).to_csv(project.root / "sizes.csv", index=False)
    project.configure(size={"datasets": [{"name": "sizes", "path": "sizes.csv"}]})
    assert not [job for job in project.pending() if "norms" in job]
    project.run()

    errors = pd.read_csv(project.results / "metrics.csv").query("task == 'size'").set_index("variant")["value"]
    assert errors["default"] < 3 < errors["shuffled"]
    page = (project.results / "report.html").read_text()
    assert "Size of things" in page and f"reaches a mean error of {errors['default']:.3f}" in page
    beetle, tractor = json.loads(project.lexiscope("size", "beetle", "tractor", "--format", "json"))
    assert beetle["size"] < tractor["size"] and tractor["model"] == "line"
    code = (
        "import lexiscope; print(lexiscope.load().size('bus')['dataset'][0], "
        "lexiscope.evaluate({'g': 'starter-glove'}, 'size', 'configs/starter.yaml').headline['value'][0].round(6))"
    )
    assert project.execute([sys.executable, "-c", code]).split()[-2:] == ["sizes", str(round(errors["default"], 6))]
