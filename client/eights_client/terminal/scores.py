"""The score sheet in words."""

from eights_client.match_progress import Progress
from eights_client.terminal.console import Line
from eights_client.terminal.scene import Scene, has_ended
from eights_client.text.english import game_range


def describe_scores(scene: Scene, progress: Progress) -> list[Line]:
    def by_side(figures: tuple[int, ...]) -> str:
        return ", ".join(f"{scene.names(side)} {figures[side[0]]}" for side in scene.sides)

    sheet = progress.scores
    if progress.table.rules.scoring != "hollywood":
        lines = [f"Score: {by_side(sheet.totals)}."]
    else:
        lines = [
            f"Game {game.number}"
            + (f" (over, won by {scene.names(game.winners)})" if game.winners else "")
            + f": {by_side(game.scores)}."
            for game in sheet.games
        ]
        lines += [f"Games won: {by_side(sheet.games_won)}.", f"Total: {by_side(sheet.totals)}."]
    return [Line(text) for text in lines] + outlook(scene, progress)


def outlook(scene: Scene, progress: Progress) -> list[Line]:
    """What is still being played for."""
    rules = progress.table.rules
    if has_ended(progress):
        return []
    if games := next_win(scene, progress):
        return [Line(f"Games end at {rules.target}. Your next win counts in {game_range(games)}.")]
    if rules.scoring == "hollywood":
        return [Line(f"Games end at {rules.target}.")]
    best = "lowest" if rules.scoring == "penalty" else "highest"
    end = f"at {rules.target}" if rules.target else "after one hand"
    return [Line(f"The match ends {end}; the {best} score wins.")]


def next_win(scene: Scene, progress: Progress) -> tuple[int, ...]:
    """The Hollywood games that the user's next win would enter."""
    if scene.seat is None or progress.table.rules.scoring != "hollywood" or has_ended(progress):
        return ()
    return progress.scores.next_win_enters(scene.seat)
