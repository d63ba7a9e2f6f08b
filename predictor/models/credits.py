"""References for the papers and the data that the models rest on."""

from predictor.release import __version__

PAPERS = (
    "Takmaz, E. (2022). Team DMG at CMCL 2022 shared task: Transformer adapters for the multi- and "
    "cross-lingual prediction of human reading behavior. Proceedings of CMCL 2022.",
    "Imperial, J. M. (2022). NU HLT at CMCL 2022 shared task: Multilingual and crosslingual "
    "prediction of human reading behavior in universal language space. Proceedings of CMCL 2022.",
)

_THROUGH_THE_TASK = ", through the CMCL 2022 shared task (Hollenstein et al. 2022)"
CORPORA = {
    "MECO": "Siegelman et al. 2022",
    "CopCo": "Hollenstein, Barrett and Björnsdóttir 2022",
    "PoTeC": "Jakobi et al. 2025",
    "PAHEC": "Husain, Vasishth and Srinivasan 2015",
    "RSC": "Laurinavichyute et al. 2019",
    "ZuCo1": "Hollenstein et al. 2018",
    "ZuCo2": f"Hollenstein et al. 2020{_THROUGH_THE_TASK}",
    "Provo": f"Luke and Christianson 2018{_THROUGH_THE_TASK}",
    "BSC": f"Pan et al. 2021{_THROUGH_THE_TASK}",
}
"""The makers of each eye-tracking corpus. A part of one, such as ZuCo1-NR, has the same."""

SOURCES = {"Glasgow Norms": "Scott, Keitel, Becirspahic, Yao and Sereno 2019"}
"""The makers of the data that every model reads."""


def citation(version: str, corpora: list[str]) -> str:
    """What to cite for the predictions of a model that was trained on these corpora."""
    names = [base if (base := name.partition("-")[0]) in CORPORA else name for name in corpora]
    data = {name: CORPORA.get(name, "") for name in sorted(names, key=str.casefold)} | SOURCES
    return "\n".join(
        [
            f"Predicted with Dwellmap {__version__}, model {version}.",
            "Method:",
            *(f"- {paper}" for paper in PAPERS),
            "Data:",
            *(f"- {name}: {makers}" if makers else f"- {name}" for name, makers in data.items()),
        ]
    )
