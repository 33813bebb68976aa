"""Where `rules.yaml` and `templates/` are: inside an installed wheel, else in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "_bundled" if (_PACKAGE / "_bundled").is_dir() else _PACKAGE.parent

DEFAULT_RULES = _ROOT / "rules.yaml"
TEMPLATES = _ROOT / "templates"
