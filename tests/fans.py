"""A catalogue of made-up films, and people who use it through the command."""

import io
import json
from contextlib import chdir, redirect_stderr, redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import synthetic
from tastenet.cli import main

OWN = ["--config", "ratings=ratings.csv", "movies=films.csv"]
AWKWARD = "=1+1 </script><img src=x onerror=alert(1)> $data \x1b "
SEEN = 60  # the films before this are the ones that people have rated; the later ones have awkward titles


@dataclass
class Desk:
    folder: Path

    def __post_init__(self):
        self.ratings, self.movies = synthetic.tables(n_users=200, n_movies=120, density=0.3)
        self.movies.loc[SEEN:, "title"] = AWKWARD + self.movies["title"][SEEN:]
        self.ratings.to_csv(self.folder / "ratings.csv", index=False)
        self.movies.to_csv(self.folder / "films.csv", index=False)
        self.write_list("list.txt", "Horror", "Comedy", "Unheard Of (1990), 4")

    def write_list(self, name, loved, hated, *more_lines):
        lines = [
            f"{film.title} ({film.year}), {3 + 2 * (loved in film.genres) - 2 * (hated in film.genres)}"
            for film in self.movies[:SEEN].itertuples()
        ]
        self.write(name, "\n".join([*lines, *more_lines]))

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")

    def run(self, command, *words, study="mine"):
        """The exit status, standard output and standard error."""
        with chdir(self.folder), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
            return main([command, "--study", study, *words]), out.getvalue(), err.getvalue()

    def data(self, command, *words, study="mine"):
        status, out, err = self.run(command, "--format", "json", *words, study=study)
        assert status == 0, err
        return json.loads(out)

    def listed(self, *words):
        return self.data("recommend", *words)["recommendations"]


def trained(folder):
    desk = Desk(folder)
    desk.first = desk.data("recommend", "list.txt", *OWN)
    return desk
