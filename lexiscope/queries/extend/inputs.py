"""Which of a run's embeddings, knowledge sources and models an extension reads."""

from dataclasses import replace

from lexiscope.modelling.resources import Resources
from lexiscope.queries.final_model import FinalModel
from lexiscope.queries.run import Run
from lexiscope.tasks.ratings.model import RatingsModel
from lexiscope.tasks.ratings.models.fused import FusedRatings
from lexiscope.tasks.verification.models.fused import FusedVerification


def signal_resources(run: Run) -> Resources:
    """Pick out what the workflow gives a fused model of ratings. A run with no fused model gives all its embeddings."""
    available = run.resources
    embeddings = next((record.embeddings for record in run.manifest.models if record.is_fused), available.embeddings)
    kinds = FusedRatings().knowledge
    return replace(
        available,
        embeddings={name: available.embeddings[name] for name in embeddings},
        sources={name: source for name, source in available.sources.items() if source.kind in kinds},
    )


def scale_lenders(run: Run) -> list[FinalModel[RatingsModel]]:
    """Open the model that answers for each data set of ratings."""
    return [run.final_model("ratings", RatingsModel, dataset) for dataset in run.dataset_names("ratings")]


def property_lender(run: Run) -> FinalModel[FusedVerification] | None:
    """Open the fused model of what is true, if the run has one."""
    if any(record.task == "verification" and record.is_fused for record in run.manifest.models):
        return run.final_model("verification", FusedVerification)
    return None
