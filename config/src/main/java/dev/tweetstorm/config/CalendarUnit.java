package dev.tweetstorm.config;

import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;

/** A unit of the calendar. Weeks start on Monday. */
public enum CalendarUnit {
    DAY(ChronoUnit.DAYS),
    WEEK(ChronoUnit.WEEKS),
    MONTH(ChronoUnit.MONTHS),
    YEAR(ChronoUnit.YEARS);

    private final ChronoUnit unit;

    CalendarUnit(ChronoUnit unit) {
        this.unit = unit;
    }

    /** Returns the first day of the period that comes so many after this day's. */
    public LocalDate start(LocalDate day, long later) {
        LocalDate first =
                switch (this) {
                    case DAY -> day;
                    case WEEK -> day.with(DayOfWeek.MONDAY);
                    case MONTH -> day.withDayOfMonth(1);
                    case YEAR -> day.withDayOfYear(1);
                };
        return first.plus(later, unit);
    }
}
