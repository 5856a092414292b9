"""Features of the target's tag and its place in the parse."""

from wsd.text.parser import Parse


def syntax_features(parse: Parse) -> dict[str, float]:
    focus, head = parse.focus, parse.heads[parse.focus]
    found = [f"tagged {parse.tags[focus] or parse.pos[focus]}"]
    if head != focus:
        found.append(f'{parse.deps[focus]} of "{parse.lemmas[head]}"')
    for child, parent in enumerate(parse.heads):
        if parent == focus != child and parse.pos[child] != "PUNCT":
            found.append(f'has {parse.deps[child]} "{parse.lemmas[child]}"')
    return dict.fromkeys(found, 1)
