"""How Realm is shown to a person."""

from catan_diplo_env.core.display.presenter import Presenter
from catan_diplo_env.realm.presenter.narration import narrate
from catan_diplo_env.realm.presenter.panel import picture
from catan_diplo_env.realm.presenter.prompts import prompt
from catan_diplo_env.realm.presenter.scene import COLOURS

PRESENTER = Presenter(COLOURS, picture, narrate, prompt)
