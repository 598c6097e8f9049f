"""Targets and settings beyond the default run."""

import json
import shutil

import numpy as np
import pandas as pd
from gensim.models import KeyedVectors
from project import jobs_in

import lexiscope
from lexiscope.modelling.stored import read_model
from lexiscope.tasks.association.models.bilinear import Bilinear


def test_exports_variants_and_the_tagger(project):
    project.run("association_vectors", "common_nouns")
    folder = project.results / "exports" / "association" / "starter-association"
    out, into = (KeyedVectors.load_word2vec_format(folder / f"starter-glove.{name}.txt") for name in ("out", "in"))
    model = read_model(project.results / "models/association/starter-association/bilinear/starter-glove.npz", Bilinear)
    results = lexiscope.load(project.results)
    score = results.evoke("dog", "cat", model="bilinear")["score"][0]
    np.testing.assert_allclose(model.w * (out["dog"] @ into["cat"]) + model.b, score, atol=1e-5)

    nouns = pd.read_csv(project.results / "exports/norms/starter-norms/common-nouns.csv").query("rank == 1")
    assert len(nouns) > 500 and nouns["far"].any() and "trust" not in set(nouns["word"])
    assert nouns.set_index("word")["property"]["flamingo"] == results.properties("flamingo")["property"][0]

    variants = ["random-both", "raw-target", {"name": "given", "out": "trained", "freeze": "out"}]
    shutil.copy(folder / "starter-glove.out.txt", project.root / "trained.txt")
    given = [{"name": "trained", "path": "trained.txt"}]
    project.configure(association={"variants": variants, "given_vectors": given}, roles={"report": True})
    project.run()
    metrics = pd.read_parquet(project.results / "metrics.parquet")
    assert {"random-both", "given", "out-cosine", "in-cosine"} <= set(metrics["variant"])
    assert "raw-target" not in set(metrics["variant"])  # the starter has no single ratings
    assert set(metrics.query("task == 'roles'")["model"]) == {"rules", "tagger"}

    project.configure(roles={"labeller": "tagger"})
    project.run("results/starter/evidence/wordnet.parquet")
    assert "purpose" in set(pd.read_parquet(project.results / "evidence" / "wordnet.parquet")["relation"])


def test_sentence_transformers_models_and_wordnet_alone(project, hub_models):
    shutil.copytree(hub_models, project.root, dirs_exist_ok=True)
    project.configure(
        mirror="mirror",
        embeddings=[{"name": "static", "model": "static"}, {"name": "tiny", "model": "somebody/tiny"}],
        knowledge=[],
        norms={"models": ["kernel", "fused"]},
        ratings={"datasets": []},
        association={"datasets": []},
        attributes={"datasets": []},
        fused={"ablations": False},
    )
    from sentence_transformers import SentenceTransformer

    before = pd.read_parquet(project.results / "metrics.parquet")
    project.run()
    wanted = (
        "task == 'norms' and model == 'kernel' and variant == 'default' and subset == 'all' and embedding != 'tiny'"
    )
    after = pd.read_parquet(project.results / "metrics.parquet")
    assert after.query(wanted)["value"].tolist() == before.query(wanted)["value"].tolist()
    assert all(entry["sha256"] for entry in json.loads((project.results / "manifest.json").read_text())["inputs"])

    # Another config, and `evaluate` with the model in memory, find every text encoded already.
    database = next(project.cache.rglob("vectors.sqlite"))
    written = database.stat().st_mtime_ns
    project.run("results/other/lexicon/tiny/norms/starter-norms.parquet", "--config", "results=results/other")
    encoder = SentenceTransformer(str(project.root / "mirror" / "tiny"))
    scores = lexiscope.evaluate({"tiny": encoder}, "norms", ["configs/starter.yaml", {"cache": project.cache}]).scores
    wanted = "model == 'kernel' and variant == 'default' and subset == 'all' and embedding == 'tiny'"
    assert scores.query(wanted)["value"].tolist() == after.query(wanted)["value"].tolist()
    assert database.stat().st_mtime_ns == written

    frame = lexiscope.load(project.results).properties("purple flamingo", "flamngo", top=1, embedding="tiny")
    assert frame["status"].tolist() == ["ok", "unknown"]  # the encoder embeds new phrases, but no typos
    shutil.move(project.root / "mirror" / "tiny", project.root / "local")
    project.configure(embeddings=[{"name": "tiny", "model": "local"}], norms={"models": ["kernel"]})
    project.run()
    shutil.move(project.root / "local", project.root / "elsewhere")
    project.configure(embeddings=[{"name": "tiny", "model": "elsewhere"}])
    assert jobs_in(project.run()) == {"write_report", "write_manifest"}
    assert lexiscope.load(project.results).properties("green flamingo")["status"].eq("ok").all()
    shutil.rmtree(project.root / "elsewhere")
    moved = lexiscope.load(shutil.move(project.results, project.root / "moved"))
    assert moved.properties("flamingo")["status"].eq("ok").all()


def test_small_tables_with_senses_and_splits(project):
    starter = project.root / "resources" / "starter"
    norms, pairs, triples = (pd.read_csv(starter / f"{name}.csv") for name in ("norms", "association", "attributes"))
    few = norms["concept"].unique()[::10]
    norms[norms["concept"].isin(few)].replace({few[0]: f"{few[0]}.n.01"}).to_csv(project.root / "n.csv", index=False)
    pairs[:150].to_csv(project.root / "p.csv", index=False)
    triples[:560:8].assign(split=["train"] * 50 + ["validation"] * 5 + ["test"] * 15).to_csv(
        project.root / "t.csv", index=False
    )
    (project.root / "k.csv").write_text("concept,relation,value\nzebra.n.01,HasA,mane.n.01\nbat_(animal),HasA,fur\n")
    project.configure(
        knowledge=[{"name": "mine", "kind": "commonsense", "path": "k.csv"}],
        norms={
            "datasets": [{"name": "n", "path": "n.csv", "test": list(few[-3:])}],
            "models": ["plsr-100", "mlp", "fused"],
        },
        ratings={"datasets": []},
        association={"datasets": [{"name": "p", "path": "p.csv", "normalize": True}]},
        attributes={"datasets": [{"name": "t", "path": "t.csv"}], "models": ["ckg", "fused"]},
        fused={"ablations": False},
    )
    project.run()
    metrics = pd.read_parquet(project.results / "metrics.parquet").query("model == 'fused' and subset == 'all'")
    sizes = metrics.groupby(["task", "split"])["n"].max()
    assert (sizes["norms", "mean"], sizes["attributes", "validation"], sizes["attributes", "test"]) == (3, 55, 15)
    results = lexiscope.load(project.results)
    assert results.properties(few[0])["in_training"].all()
    assert results.explain("zebra", "jar", "mane", model="ckg")["discriminative"][0]
    assert "fur" in set(results.vector("bat").query("source == 'mine'")["term"])
