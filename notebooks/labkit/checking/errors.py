"""Words an error that an answer raised: where it happened, and what its message means."""

import re

from labkit.checking.subject import Raised
from labkit.verdict import RAISED, Mistake

FACTORY_NOT_CALLED = Mistake(
    "factory-not-called",
    "The factory itself was used as if it were a model. Calling it, with `()`, makes a model.",
)
# Our factories say so themselves. The rest is how scikit-learn takes a class that was not called.
UNCALLED_FACTORY = (
    r"is a factory of models|Cannot clone .*(Factory|of a class)|ndarray.*'_validate_params'"
)
# Each says only what the message itself proves.
MEANINGS = {
    r"'NoneType' object": "A value was None. That is what a function with no `return` gives, and "
    "so do `append`, `sort` and `shuffle`.",
    r"Cannot cast ufunc .* to dtype\('(int|bool)": "Fractions cannot be stored in an array of "
    "integers. `zeros_like` and `ones_like` copy the type of the array that they are given.",
    r"truth value of an array": "`if`, `and`, `or`, `not`, and Python's own `min` and `max` need "
    "single values, and were given a whole array.",
    r"could not be broadcast|could not broadcast|shape mismatch|mismatch in its core dimension|"
    r"not aligned|boolean index did not match": "Two arrays had shapes that do not fit together.",
    r"only integer|must be of integer|indices must be integers|cannot be interpreted as an integer"
    r"|expected a sequence of integers": "Something that is not a whole number, or not an array, "
    "was used in indexing or as a size.",
    r"AxisError": "The array has fewer axes than this line asks for.",
    r"out of bounds|index out of range": "An index went past the end of what it indexes.",
    r"arrays? can be converted to Python scalars": "Something that takes one number, such as a "
    "function of `math`, was given a whole array.",
    r"values to unpack|cannot unpack": "The number of names on the left is not the number of "
    "values on the right.",
    r"math domain error|expected a (positive|nonnegative) input": "`math.log` or `math.sqrt` was "
    "given a number outside its range, such as the logarithm of 0.",
    r"zero-size array|empty sequence|argument is empty": "This line was given nothing to work on: "
    "a list or an array is empty.",
    r"ZeroDivisionError": "What is below the line came to 0.",
    r"^KeyError": "A key was looked up that is not there.",
    r"'function' object has no attribute": "That is a plain function: call it, as in `f(X)`.",
    r"NotFittedError": "A model was asked to predict before it had been fitted.",
    r"is not callable": "Round brackets follow something that is not a function.",
    r"is not subscriptable|invalid index to scalar": "Square brackets follow something that "
    "has no entries.",
    r"required positional argument|positional arguments? but|unexpected keyword argument": "A "
    "function was called with other arguments than it takes.",
    r"^NameError|^UnboundLocalError": "A name was used before anything was given that name.",
    r"has no attribute": "An object was asked for an attribute that it does not have at that time.",
}


def explain(error: Raised) -> tuple[Mistake, str]:
    """The mistake, and what the message means. The message is the student's, so is no nudge."""
    if re.search(UNCALLED_FACTORY, str(error)):
        return FACTORY_NOT_CALLED, ""
    meaning = next((text for sign, text in MEANINGS.items() if re.search(sign, str(error))), "")
    nudge = f"{RAISED.nudge} Python counts it as a kind of `{error.kind.__name__}`."
    return Mistake(RAISED.name, nudge), meaning


def function_of(frame: tuple[str, int, str]) -> str:
    """The function's name as the student wrote it. A comprehension counts as its function."""
    names = [name for name in frame[0].split(".") if not name.startswith("<")]
    return names[-1] if names else frame[0]


def calls(error: Raised) -> str:
    """The student's own lines that led to the error, outermost first."""
    lines = [f"{frame[2]}   (line {frame[1]}, in {function_of(frame)})" for frame in error.frames]
    return "\nwhich ran: ".join(dict.fromkeys(lines))


def missing_name(error: Raised) -> str:
    found = re.match(r"NameError: name '(\w+)' is not defined", str(error))
    return found[1] if found else ""
