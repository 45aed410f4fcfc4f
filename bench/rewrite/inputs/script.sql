create table t(key text primary key, square int, ratio real, colour text check (colour <> 'blue'));
.import --csv table t
create index by_square on t(square, colour);
create trigger keep before delete on t when old.square = 1 begin select raise(abort, 'kept'); end;
select colour, count(*), avg(ratio), group_concat(distinct square % 5) from t group by 1;
select key, rank() over (partition by colour order by square), sum(ratio) over (rows 2 preceding) from t order by 1 limit 20;
with recursive f(n, v) as (select 1, 1 union all select n + 1, v * n from f where n < 25) select * from f;
select json_group_object(a.key, b.key), date('2000-02-28', '+2 days') from t a join t b using (square) where a.key like 'k00_';
begin;
update t set square = -square where key glob '*7';
rollback;
delete from t;
insert into t values ('k001', 0, 0, 'blue');
select missing from t;
vacuum;
pragma integrity_check;
