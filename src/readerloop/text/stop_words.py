"""English and French function words. The lists are short on purpose: the large published ones drop words like `keys`.

Scores depend on them, so a change here changes what `theme_fidelity` means.
"""

_ENGLISH = """
about above after again against all also and any are because been before being below between both but can cannot
could did does doing down during each few for from further had has have having her here hers herself him himself his
how into its itself just may might more most must myself never nor not off once only onto other our ours ourselves
out over own same shall she should some such than that the their theirs them themselves then there these they this
those through too under until upon very was were what when where which while who whom whose why will with within
without would you your yours yourself
"""

_FRENCH = """
afin ainsi alors après aussi aux avaient avait avant avec avoir ceci cela celle celles celui ces cet cette ceux
chaque chez comme contre dans depuis des donc dont elle elles entre est étaient était être eux ils jamais les leur
leurs lorsque lui mais même mes moi mon nos notre nous ont par parce pas pendant plus pour puis quand que quel
quelle qui quoi sans ses soi sont sous sur tes toi tous tout toute toutes très une vers vos votre vous
"""

STOP_WORDS = frozenset((_ENGLISH + _FRENCH).split())
