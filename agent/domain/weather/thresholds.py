"""Every figure that turns a reading into a verdict, metric. docs/weather.md has the same table."""

RAIN = 0.1  # mm in an hour that makes it a wet hour
RAIN_TOTAL = 0.5  # mm over the period that calls for an umbrella
RAIN_LIKELY = 50  # % chance that calls for an umbrella
RAIN_POSSIBLE = 30  # % chance that is worth a mention
SNOW = 0.1  # cm in an hour that makes it a snowy hour

FROST = 0  # °C, at or below
GROUND_FROST = 3  # °C, at or below: the ground is colder than the air at 2 m
BITTER = -15  # °C felt, at or below: named to someone who asks whether it is safe
COLD = 8  # °C felt, at or below: a warm coat
COOL = 16  # °C felt, at or below: a jacket
WARM = 26  # °C felt
HOT = 30  # °C felt
HEAT = 35  # °C that is worth a warning
BIG_CHANGE = 5  # °C between the highs of two days
TURN = 3  # °C between a day's high and today's: it warms up or turns colder

BREEZE = 20  # km/h, sustained
WINDY = 40  # km/h, gusts
WIND = 60  # km/h, gusts that are worth a warning

DRY_AIR = 35  # % humidity, at or below
HUMID = 80  # % humidity: washing dries slowly

POOR_VISIBILITY = 1000  # m, below
GOOD_VISIBILITY = 10000  # m
PRESSURE_CHANGE = 2  # hPa: rising or falling

UV = 3  # index that calls for sunscreen
UV_STRONG = 8  # index that is worth a warning
AIR = 151  # US AQI that is worth a warning: unhealthy for everyone

IDEAL_LOW = 12  # °C felt: the best windows lie between this and IDEAL_HIGH
IDEAL_HIGH = 22
OUTDOOR_LOW = -5  # °C felt: a good window lies between this and OUTDOOR_HIGH
OUTDOOR_HIGH = 32

FAR = 7  # days ahead from which a card says that the forecast is less certain
