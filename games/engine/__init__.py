"""The rules of Tongist as pure functions: no Django, no clock and no random source.

`decide` turns a command into events or a refusal, `evolve` folds an event into the state, and `views`
says what each viewer may see of both.
"""
