"""How Realm is shown to a person."""

from catan_diplo_env.core.display.presenter import Presenter
from catan_diplo_env.realm.display.narration import narrate
from catan_diplo_env.realm.display.panel import picture
from catan_diplo_env.realm.display.prompts import prompt
from catan_diplo_env.realm.display.scene import COLOURS

PRESENTER = Presenter(COLOURS, picture, narrate, prompt)
