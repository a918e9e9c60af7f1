"""Words that say nothing about a subject, in folded spelling."""
# ruff: noqa: SIM905

ENGLISH = frozenset(
    """
    about above after again all also am an and any are as at be because been before being below
    between both but by can cannot could did do does doing during each few for from further had has
    have having he hello her here hers herself hey hi him himself his how if in into is it its
    itself just let me might more most must my myself no nor not now of off oh ok okay on once only
    or other our ours ourselves out over own please same shall she should so some such than thank
    thanks that the their theirs them themselves then there these they this those through to too
    under until up us very was we were what when where which while who whom whose why will with
    would yeah yes you your yours yourself yourselves
    """.split()
)

TURKISH = frozenset(
    """
    acaba ama ancak bana bazi beni benim bile bir biz bize bizim bu buna bunu bunun cok cunku da
    daha de degil diye gibi hangi hem hep hic icin ile ise kadar ki lutfen merhaba mi misiniz mu
    musunuz nasil ne neden nedir nerede niye onu onun sana selam senin sey siz sizin su
    tesekkur tesekkurler ve veya ya yani
    """.split()
)
