"""The standard map as text tables. Each border is listed from both sides."""

# Short name, full name, and where an army can march from there.
INLAND = """
BOH | Bohemia   | GAL MUN SIL TYR VIE
BUD | Budapest  | GAL RUM SER TRI VIE
BUR | Burgundy  | BEL GAS MAR MUN PAR PIC RUH
GAL | Galicia   | BOH BUD RUM SIL UKR VIE WAR
MOS | Moscow    | LVN SEV STP UKR WAR
MUN | Munich    | BER BOH BUR KIE RUH SIL TYR
PAR | Paris     | BRE BUR GAS PIC
RUH | Ruhr      | BEL BUR HOL KIE MUN
SER | Serbia    | ALB BUD BUL GRE RUM TRI
SIL | Silesia   | BER BOH GAL MUN PRU WAR
TYR | Tyrolia   | BOH MUN PIE TRI VEN VIE
UKR | Ukraine   | GAL MOS RUM SEV WAR
VIE | Vienna    | BOH BUD GAL TRI TYR
WAR | Warsaw    | GAL LVN MOS PRU SIL UKR
"""

# The same, and where a fleet can sail. A fleet in a province with two coasts is on one of them.
COASTAL = """
ALB | Albania        | GRE SER TRI             | ADR GRE ION TRI
ANK | Ankara         | ARM CON SMY             | ARM BLA CON
APU | Apulia         | NAP ROM VEN             | ADR ION NAP VEN
ARM | Armenia        | ANK SEV SMY SYR         | ANK BLA SEV
BEL | Belgium        | BUR HOL PIC RUH         | ENG HOL NTH PIC
BER | Berlin         | KIE MUN PRU SIL         | BAL KIE PRU
BRE | Brest          | GAS PAR PIC             | ENG GAS MAO PIC
BUL | Bulgaria       | CON GRE RUM SER         |
CLY | Clyde          | EDI LVP                 | EDI LVP NAO NWG
CON | Constantinople | ANK BUL SMY             | AEG ANK BLA BUL/EC BUL/SC SMY
DEN | Denmark        | KIE SWE                 | BAL HEL KIE NTH SKA SWE
EDI | Edinburgh      | CLY LVP YOR             | CLY NTH NWG YOR
FIN | Finland        | NWY STP SWE             | BOT STP/SC SWE
GAS | Gascony        | BRE BUR MAR PAR SPA     | BRE MAO SPA/NC
GRE | Greece         | ALB BUL SER             | AEG ALB BUL/SC ION
HOL | Holland        | BEL KIE RUH             | BEL HEL KIE NTH
KIE | Kiel           | BER DEN HOL MUN RUH     | BAL BER DEN HEL HOL
LON | London         | WAL YOR                 | ENG NTH WAL YOR
LVN | Livonia        | MOS PRU STP WAR         | BAL BOT PRU STP/SC
LVP | Liverpool      | CLY EDI WAL YOR         | CLY IRI NAO WAL
MAR | Marseilles     | BUR GAS PIE SPA         | LYO PIE SPA/SC
NAF | North Africa   | TUN                     | MAO TUN WES
NAP | Naples         | APU ROM                 | APU ION ROM TYS
NWY | Norway         | FIN STP SWE             | BAR NTH NWG SKA STP/NC SWE
PIC | Picardy        | BEL BRE BUR PAR         | BEL BRE ENG
PIE | Piedmont       | MAR TUS TYR VEN         | LYO MAR TUS
POR | Portugal       | SPA                     | MAO SPA/NC SPA/SC
PRU | Prussia        | BER LVN SIL WAR         | BAL BER LVN
ROM | Rome           | APU NAP TUS VEN         | NAP TUS TYS
RUM | Rumania        | BUD BUL GAL SER SEV UKR | BLA BUL/EC SEV
SEV | Sevastopol     | ARM MOS RUM UKR         | ARM BLA RUM
SMY | Smyrna         | ANK ARM CON SYR         | AEG CON EAS SYR
SPA | Spain          | GAS MAR POR             |
STP | St Petersburg  | FIN LVN MOS NWY         |
SWE | Sweden         | DEN FIN NWY             | BAL BOT DEN FIN NWY SKA
SYR | Syria          | ARM SMY                 | EAS SMY
TRI | Trieste        | ALB BUD SER TYR VEN VIE | ADR ALB VEN
TUN | Tunis          | NAF                     | ION NAF TYS WES
TUS | Tuscany        | PIE ROM VEN             | LYO PIE ROM TYS
VEN | Venice         | APU PIE ROM TRI TUS TYR | ADR APU TRI
WAL | Wales          | LON LVP YOR             | ENG IRI LON LVP
YOR | Yorkshire      | EDI LON LVP WAL         | EDI LON NTH
"""

# Short name, full name, and where a fleet can sail.
SEAS = """
ADR | Adriatic Sea          | ALB APU ION TRI VEN
AEG | Aegean Sea            | BUL/SC CON EAS GRE ION SMY
BAL | Baltic Sea            | BER BOT DEN KIE LVN PRU SWE
BAR | Barents Sea           | NWG NWY STP/NC
BLA | Black Sea             | ANK ARM BUL/EC CON RUM SEV
BOT | Gulf of Bothnia       | BAL FIN LVN STP/SC SWE
EAS | Eastern Mediterranean | AEG ION SMY SYR
ENG | English Channel       | BEL BRE IRI LON MAO NTH PIC WAL
HEL | Helgoland Bight       | DEN HOL KIE NTH
ION | Ionian Sea            | ADR AEG ALB APU EAS GRE NAP TUN TYS
IRI | Irish Sea             | ENG LVP MAO NAO WAL
LYO | Gulf of Lyon          | MAR PIE SPA/SC TUS TYS WES
MAO | Mid-Atlantic Ocean    | BRE ENG GAS IRI NAF NAO POR SPA/NC SPA/SC WES
NAO | North Atlantic Ocean  | CLY IRI LVP MAO NWG
NTH | North Sea             | BEL DEN EDI ENG HEL HOL LON NWG NWY SKA YOR
NWG | Norwegian Sea         | BAR CLY EDI NAO NTH NWY
SKA | Skagerrak             | DEN NTH NWY SWE
TYS | Tyrrhenian Sea        | ION LYO NAP ROM TUN TUS WES
WES | Western Mediterranean | LYO MAO NAF SPA/SC TUN TYS
"""

COASTS = """
BUL/EC | east coast  | BLA CON RUM
BUL/SC | south coast | AEG CON GRE
SPA/NC | north coast | GAS MAO POR
SPA/SC | south coast | LYO MAO MAR POR WES
STP/NC | north coast | BAR NWY
STP/SC | south coast | BOT FIN LVN
"""

# Each power starts with a unit in each of its home centres.
FIRST_UNITS = {
    "AUSTRIA": ["A BUD", "A VIE", "F TRI"],
    "ENGLAND": ["A LVP", "F EDI", "F LON"],
    "FRANCE": ["A MAR", "A PAR", "F BRE"],
    "GERMANY": ["A BER", "A MUN", "F KIE"],
    "ITALY": ["A ROM", "A VEN", "F NAP"],
    "RUSSIA": ["A MOS", "A WAR", "F SEV", "F STP/SC"],
    "TURKEY": ["A CON", "A SMY", "F ANK"],
}
NEUTRAL_CENTRES = "BEL BUL DEN GRE HOL NWY POR RUM SER SPA SWE TUN"
