"""What a release offered to programs, and whether a later one still offers it."""

import inspect
import pkgutil
from importlib import import_module
from math import inf

UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
EXACT_RULES = ("pattern", "format", "const", "multipleOf", "uniqueItems")


class ApiCheck:
    """Whatever a client could send must still be taken, and whatever it gets must be something it could have got."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def __iter__(self):
        for path, methods in self.old["paths"].items():
            for method, was in methods.items():
                if now := self.new["paths"].get(path, {}).get(method):
                    yield from self.route(was, now, f"{method} {path}")
                else:
                    yield f"{method} {path} is gone"

    def route(self, was, now, place):
        if was["operationId"] != now["operationId"] or any(way not in now["security"] for way in was["security"]):
            yield f"{place} has another name, or takes another token"
        old, new = ({(each["in"], each["name"]): each for each in r.get("parameters", ())} for r in (was, now))
        old["body",], new["body",] = was.get("requestBody", {}), now.get("requestBody", {})
        for name in new:
            if new[name].get("required") and not old.get(name, {}).get("required"):
                yield f"{place} requires {name[-1]}"
        for name in old:
            yield from self.message(old[name], new.get(name), f"{place} {name[-1]}", is_sent=True)
        for status, answer in was["responses"].items():
            yield from self.message(answer, now["responses"].get(status), f"{place} {status}", is_sent=False)

    def message(self, was, now, place, *, is_sent):
        old, new = ({"": each} if "schema" in each else each.get("content", {}) for each in (was, now or {}))
        for media_type in old:
            if media_type in new:
                yield from self.value(old[media_type]["schema"], new[media_type]["schema"], place, is_sent)
            else:
                yield f"{place} {media_type} is gone"

    def value(self, was, now, place, is_sent):
        old, new = _shapes(was, self.old), _shapes(now, self.new)
        for shape in old if is_sent else new:
            pairs = [(shape, other) for other in new] if is_sent else [(other, shape) for other in old]
            yield from min(([*self.shape(*pair, place, is_sent)] for pair in pairs), key=len)

    def shape(self, was, now, place, is_sent):
        inner, outer = (was, now) if is_sent else (now, was)
        yield from (f"{place} changed its {rule}" for rule in _rules_broken(inner, outer))
        for name, field in was.get("properties", {}).items():
            if name in now.get("properties", {}):
                yield from self.value(field, now["properties"][name], f"{place}.{name}", is_sent)
            else:
                yield f"{place}.{name} is gone"
        for part in ("items", "additionalProperties"):
            if any(isinstance(each.get(part), dict) for each in (was, now)):
                yield from self.value(was.get(part) or {}, now.get(part) or {}, f"{place}[]", is_sent)


def _shapes(schema, document):
    """Each form that a value may take, with one type apiece."""
    if "$ref" in schema:
        return _shapes(document["components"]["schemas"][schema["$ref"].rpartition("/")[2]], document)
    if choices := schema.get("oneOf") or schema.get("anyOf") or schema.get("allOf"):
        return [shape for choice in choices for shape in _shapes(choice, document)]
    types = schema.get("type")
    return [schema | {"type": each} for each in types] if isinstance(types, list) else [schema]


def _rules_broken(inner, outer):
    """The rules of `outer` that some value of `inner` would break."""
    if outer.get("type") not in (None, inner.get("type"), "number" if inner.get("type") == "integer" else None):
        yield "type"
    yield from (rule for rule in UPPER_BOUNDS if inner.get(rule, inf) > outer.get(rule, inf))
    yield from (rule for rule in LOWER_BOUNDS if inner.get(rule, -inf) < outer.get(rule, -inf))
    yield from (rule for rule in EXACT_RULES if rule in outer and inner.get(rule) != outer[rule])
    if "enum" in outer and not ("enum" in inner and all(choice in outer["enum"] for choice in inner["enum"])):
        yield "enum"
    if set(outer.get("required", ())) - set(inner.get("required", ())):
        yield "required"
    if outer.get("additionalProperties") is False and inner.get("additionalProperties") is not False:
        yield "additionalProperties"


def broken_surface(old, new):
    """A script may name any option or choice, and may count its arguments, and a report's columns, from the left."""
    for name, columns in old["reports"].items():
        if new["reports"].get(name, [])[: len(columns)] != columns:
            yield f"{name} does not begin with the columns that it had"
    for name, options in old["commands"].items():
        offered = new["commands"].get(name, {})
        spellings = {flag: choices for flags, choices in offered.items() for flag in flags.split("/")}
        for flags, choices in options.items():
            for flag in flags.split("/"):
                if flag not in spellings or (spellings[flag] and not (choices and {*choices} <= {*spellings[flag]})):
                    yield f"{name} {flag} takes less than it did"
        before, after = ([each for each in some if not each.startswith("-")] for some in (options, offered))
        if after[: len(before)] != before:
            yield f"{name} takes its arguments in another order"


def names_in(package):
    """Each public name that the package defines, with its parameters if it takes any. A `=` marks a default."""
    names = {}
    for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}."):
        if found.name.split(".")[1] not in ("apps", "management", "migrations", "models"):
            module = import_module(found.name)
            for name, thing in _public(module):
                if getattr(thing, "__module__", None) == module.__name__ or f"\n{name}" in inspect.getsource(module):
                    names[f"{module.__name__}:{name}"] = parameters_of(thing)
                    if inspect.isclass(thing) and thing.__module__ == module.__name__:
                        names |= {f"{module.__name__}:{name}.{n}": parameters_of(m) for n, m in _public(thing)}
    return names


def _public(owner):
    return [(name, getattr(owner, name)) for name in vars(owner) if not name.startswith("_")]


def parameters_of(thing):
    try:
        parameters = inspect.signature(thing).parameters.values()
    except (TypeError, ValueError):
        return []
    return [
        "*" * (each.kind >= each.KEYWORD_ONLY)
        + each.name
        + "=" * (each.default is not each.empty or each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD))
        for each in parameters
    ]


def broken_calls(old):
    for name, parameters in old.items():
        try:
            offered = parameters_of(pkgutil.resolve_name(name))
        except (ImportError, AttributeError):
            yield f"{name} is gone"
            continue
        before, after = ([each.rstrip("=") for each in some if each[0] != "*"] for some in (parameters, offered))
        was, now = ({each.strip("*="): each.endswith("=") for each in some} for some in (parameters, offered))
        demands_more = any(not has_default and was.get(each, True) for each, has_default in now.items())
        if after[: len(before)] != before or was.keys() - now.keys() or demands_more:
            yield f"{name} cannot be called as it was"
