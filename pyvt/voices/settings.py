"""What a method's options can do."""

from abc import ABC, abstractmethod

from pyvt.voices.corpus.prepare import Corpus
from pyvt.voices.corpus.tasks import Progress
from pyvt.voices.model import Model


class Settings(ABC):
    """A method's options."""

    @abstractmethod
    def fit(self, corpus: Corpus, progress: Progress) -> Model: ...
