"""Django has no formats for Filipino."""

DATE_FORMAT = "F j, Y"
DATETIME_FORMAT = "F j, Y, H:i"
TIME_FORMAT = "H:i"
NUMBER_GROUPING = 3
