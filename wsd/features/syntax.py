"""Features of the target's tag and its place in the parse."""

from wsd.text.parser import Parse

TAGGED = "tagged {}"


def syntax_features(parse: Parse) -> dict[str, float]:
    focus, head = parse.focus, parse.heads[parse.focus]
    found = [TAGGED.format(parse.tags[focus] or parse.pos[focus])]
    if head != focus:
        found.append(f'{parse.deps[focus]} of "{parse.lemmas[head]}"')
    for child, parent in enumerate(parse.heads):
        if parent == focus != child and parse.pos[child] != "PUNCT":
            found.append(f'has {parse.deps[child]} "{parse.lemmas[child]}"')
    return dict.fromkeys(found, 1)


# Relations by what they mean, whichever scheme names them: a passive subject is an object.
OBJECT_OF, SUBJECT_OF, MODIFIES = "object of {}", "subject of {}", "modifies {}"
HAS_OBJECT, HAS_SUBJECT, HAS_MODIFIER = "has object {}", "has subject {}", "has modifier {}"
HAS_PARTICLE, HAS_PREPOSITION = "has particle {}", "has preposition {}"
LINKS_TO, LINKED_FROM = "leads by a preposition to {}", "reached by a preposition from {}"
AFTER_PREPOSITION, JOINED = "after preposition {}", "joined with {}"
DEPENDS_ON, GOVERNS = "depends on {}", "governs {}"

_OBJECT, _SUBJECT = (OBJECT_OF, HAS_OBJECT), (SUBJECT_OF, HAS_SUBJECT)
_ROLES = {  # dependency -> the relation as the dependent sees it, and as the head does
    **dict.fromkeys(["dobj", "obj", "nsubjpass", "nsubj:pass", "attr"], _OBJECT),
    **dict.fromkeys(["nsubj", "csubj"], _SUBJECT),
    **dict.fromkeys(["amod", "compound", "nummod", "advmod", "flat"], (MODIFIES, HAS_MODIFIER)),
    **dict.fromkeys(["prt", "compound:prt"], (DEPENDS_ON, HAS_PARTICLE)),
    **dict.fromkeys(["prep", "agent", "case"], (DEPENDS_ON, HAS_PREPOSITION)),
    **dict.fromkeys(["obl", "nmod"], (LINKED_FROM, LINKS_TO)),
    **dict.fromkeys(["conj", "appos"], (JOINED, JOINED)),
    "pobj": (AFTER_PREPOSITION, GOVERNS),
}
_OTHER_ROLE = (DEPENDS_ON, GOVERNS)
RELATIONS = sorted({relation for pair in _ROLES.values() for relation in pair})
COLLOCATIONS = OBJECT_OF, HAS_OBJECT, MODIFIES, HAS_MODIFIER, HAS_PARTICLE, HAS_PREPOSITION


def relations(parse: Parse) -> list[tuple[str, int]]:
    """The tokens that the target is related to, each with the relation's template."""
    focus, heads, deps = parse.focus, parse.heads, parse.deps
    found = []
    for child in _children(parse, focus):
        relation = _ROLES.get(deps[child], _OTHER_ROLE)[1]
        found.append((relation, child))
        if relation == HAS_PREPOSITION:
            found += [(LINKS_TO, noun) for noun in _children(parse, child) if deps[noun] == "pobj"]
        elif deps[child] in ("relcl", "acl", "acl:relcl"):
            found.append((_role_in_clause(parse, child), child))

    # "Bread" in "bought milk and bread" is an object too.
    role = focus
    if deps[focus] == "conj":
        found.append((JOINED, role := heads[focus]))
    head = heads[role]
    if head != role:
        found.append((_ROLES.get(deps[role], _OTHER_ROLE)[0], head))
        if deps[role] == "pobj" and heads[head] != head:
            found.append((LINKED_FROM, heads[head]))
        elif deps[role] in ("relcl", "acl", "acl:relcl"):
            is_object = _role_in_clause(parse, role) == OBJECT_OF
            found.append((HAS_OBJECT if is_object else HAS_SUBJECT, head))
        elif deps[role] in ("acomp", "xcomp"):
            relation = MODIFIES if deps[role] == "acomp" else HAS_SUBJECT
            found += [(relation, i) for i in _children(parse, head) if deps[i] == "nsubj"]
    return found


def _children(parse: Parse, head: int) -> list[int]:
    return [
        child
        for child, parent in enumerate(parse.heads)
        if parent == head != child and parse.pos[child] != "PUNCT"
    ]


def _role_in_clause(parse: Parse, verb: int) -> str:
    """A noun is the object in "promises made" and in "promises that he made"."""
    has_own_subject = any(
        parse.deps[child] == "nsubj" and not parse.tags[child].startswith("W")
        for child in _children(parse, verb)
    )
    return OBJECT_OF if has_own_subject or parse.tags[verb] in ("VBN", "VB") else SUBJECT_OF
