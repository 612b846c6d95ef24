{{ config(enabled=liftline.declares_ml_models()) }}
{% do liftline.refresh({
    'subject': 'series_grain', 'day': 'period_day', 'stamps': ['int_liftline__score_stamps', 'periods'],
}) %}
{% do liftline.depends_on_judged_rows() %}
{% set periods = ref('int_liftline__score_periods') %}

-- Where each positive and each cut-off stands in its period's ranking. The bins give the weight above it, bar the
-- rows in its own bin, so only the rows of those few bins are sorted.
with pending_periods as (
    select * from {{ periods }}
    where {{ liftline.is_pending('series_grain', 'period_day') }}
),

blank_labels as (
    select * from {{ ref('int_liftline__blank_labels') }}
),

with_blanks as (
    select distinct
        series,
        outcome
    from blank_labels
),

periods as (
    select
        pending_periods.*,
        coalesce(with_blanks.outcome, '') as blank_outcome
    from pending_periods
    left join with_blanks
        on pending_periods.series = with_blanks.series and pending_periods.outcome = with_blanks.outcome
),

-- Periods that cover the same days share one ranking. An outcome with blank labels has its own, without those rows.
spans as (
    select
        series,
        first_day,
        last_day,
        judged_share,
        blank_outcome,
        row_number() over (order by series, first_day, last_day, blank_outcome) as span
    from periods
    group by series, first_day, last_day, judged_share, blank_outcome
),

-- Negative counts, which take these rows out of the sums below.
left_out as (
    select
        spans.span,
        {{ liftline.fine_bin('blanks.score') }} as bin,
        blanks.score,
        -blanks.row_count as judged_rows,
        -blanks.row_count * blanks.weight as weight,
        -blanks.row_count * blanks.weight * blanks.weight as weight_squares
    from blank_labels as blanks
    inner join spans
        on
            blanks.series = spans.series
            and blanks.outcome = spans.blank_outcome
            and blanks.day between spans.first_day and spans.last_day
),

positives as (
    select
        spans.span,
        positives.outcome,
        positives.score,
        sum(positives.weight) as weight
    from {{ ref('int_liftline__positives') }} as positives
    inner join spans on positives.series = spans.series and positives.day between spans.first_day and spans.last_day
    group by spans.span, positives.outcome, positives.score
),

bin_parts as (
    select
        spans.span,
        bins.bin,
        bins.judged_rows,
        bins.weight,
        bins.weight_squares,
        bins.score_total
    from {{ ref('int_liftline__score_bins') }} as bins
    inner join spans on bins.series = spans.series and bins.day between spans.first_day and spans.last_day
    where bins.bin is not null and bins.judged_rows > 0

    union all

    select
        span,
        bin,
        judged_rows,
        weight,
        weight_squares,
        weight * score as score_total
    from left_out
),

bins as (
    select
        span,
        bin,
        sum(judged_rows) as judged_rows,
        sum(weight) as weight,
        sum(weight_squares) as weight_squares,
        sum(score_total) as score_total
    from bin_parts
    group by span, bin
    having sum(bin_parts.judged_rows) > 0
),

totals as (
    select
        span,
        cast(sum(judged_rows) as bigint) as total_rows,
        sum(weight) as total_weight,
        sum(weight_squares) as total_weight_squares
    from bins
    group by span
),

placed_bins as (
    select
        span,
        bin,
        weight,
        {{ liftline.sum_above('weight', 'span', 'bin') }} as weight_above,
        {{ liftline.sum_above('score_total', 'span', 'bin') }} as score_above
    from bins
),

wanted_bins as (
    select
        placed_bins.*,
        spans.series,
        spans.first_day,
        spans.last_day
    from placed_bins
    inner join spans on placed_bins.span = spans.span
    inner join totals on placed_bins.span = totals.span
    left join (select distinct span, {{ liftline.fine_bin('score') }} as bin from positives) as positive_bins
        on placed_bins.span = positive_bins.span and placed_bins.bin = positive_bins.bin
    where
        positive_bins.bin is not null
        or {{ liftline.may_hold_cut('placed_bins', 'totals.total_weight', 'spans.judged_share') }}
),

score_parts as (
    select
        span,
        bin,
        score,
        judged_rows,
        weight
    from left_out

    {% for series in liftline.series_of_pending_periods(periods) %}
        union all
        select
            wanted_bins.span,
            wanted_bins.bin,
            scores.score,
            count(*) as judged_rows,
            sum(scores.weight) as weight
        from ({{ liftline.judged_rows(series, liftline.repeated_days(series)) }}) as scores
        inner join wanted_bins
            on
                {{ liftline.fine_bin('scores.score') }} = wanted_bins.bin
                and scores.day between wanted_bins.first_day and wanted_bins.last_day
        where wanted_bins.series = {{ liftline.quote(series.name) }} and scores.weight > 0 and scores.label is not null
        group by wanted_bins.span, wanted_bins.bin, scores.score
    {% endfor %}
),

wanted_scores as (
    select
        span,
        bin,
        score,
        sum(weight) as weight
    from score_parts
    group by span, bin, score
    having sum(judged_rows) > 0
),

placed_scores as (
    select
        scores.span,
        scores.score,
        scores.weight,
        wanted_bins.weight_above
        + {{ liftline.sum_above('scores.weight', 'scores.span, scores.bin', 'score') }} as weight_above,
        wanted_bins.score_above
        + {{ liftline.sum_above('scores.weight * score', 'scores.span, scores.bin', 'score') }} as score_above
    from wanted_scores as scores
    inner join wanted_bins on scores.span = wanted_bins.span and scores.bin = wanted_bins.bin
),

places as (
    select
        periods.series_grain,
        periods.period_day,
        periods.outcome,
        placed_scores.score,
        placed_scores.weight,
        placed_scores.weight_above,
        placed_scores.score_above,
        coalesce(positives.weight, 0) as positive_weight,
        totals.total_rows,
        totals.total_weight,
        totals.total_weight_squares
    from placed_scores
    inner join spans on placed_scores.span = spans.span
    inner join totals on placed_scores.span = totals.span
    inner join periods
        on
            spans.series = periods.series
            and spans.first_day = periods.first_day
            and spans.last_day = periods.last_day
            and spans.blank_outcome = periods.blank_outcome
    left join positives
        on
            placed_scores.span = positives.span
            and periods.outcome = positives.outcome
            and placed_scores.score = positives.score
    where
        positives.weight is not null
        or {{ liftline.may_hold_cut('placed_scores', 'totals.total_weight', 'spans.judged_share') }}
)

select
    *,
    {{ liftline.sum_above('positive_weight', 'series_grain, period_day, outcome', 'score') }} as positive_above,
    sum(positive_weight) over (partition by series_grain, period_day, outcome) as total_positive
from places
