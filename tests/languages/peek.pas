var line, moved: integer;
begin
  for line := 1 to 5 do readln;
  writeln('F');
  flush(output);
  readln(moved);
  if moved = 1 then writeln('..') else writeln('.X');
end.
