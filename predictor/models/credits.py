"""References for the papers and the data that the models rest on."""

from predictor.release import __version__

PAPERS = (
    "Takmaz, E. (2022). Team DMG at CMCL 2022 shared task: Transformer adapters for the multi- and "
    "cross-lingual prediction of human reading behavior. Proceedings of CMCL 2022.",
    "Imperial, J. M. (2022). NU HLT at CMCL 2022 shared task: Multilingual and crosslingual "
    "prediction of human reading behavior in universal language space. Proceedings of CMCL 2022.",
)

CORPORA = {
    "MECO": "Siegelman et al. 2022",
    "MECO-L2": "Kuperman et al. 2023",
    "CopCo": "Hollenstein, Barrett and Björnsdóttir 2022; Björnsdóttir et al. 2023",
    "GECO": "Cop, Dirix, Drieghe and Duyck 2017",
    "PoTeC": "Jakobi et al. 2025",
    "PAHEC": "Husain, Vasishth and Srinivasan 2015",
    "Provo": "Luke and Christianson 2018",
    "ReadingBrain": "Li et al., OpenNeuro ds003974 and ds003988",
    "RSC": "Laurinavichyute et al. 2019",
    "Vasilev2021": "Vasilev, Adedeji, Laursen, Budka and Slattery 2021",
    "ZuCo1": "Hollenstein et al. 2018",
    "ZuCo2": "Hollenstein et al. 2020",
    "BSC": "Pan et al. 2022",
}
"""The makers of each eye-tracking corpus. A part of one, such as ZuCo1-NR, has the same."""

SOURCES = {"Glasgow Norms": "Scott, Keitel, Becirspahic, Yao and Sereno 2019"}
"""The makers of the data that every model reads."""


def citation(version: str, corpora: list[str]) -> str:
    """What to cite for the predictions of a model that was trained on these corpora."""
    names = [
        whole if name not in CORPORA and (whole := name.rpartition("-")[0]) in CORPORA else name
        for name in corpora
    ]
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
