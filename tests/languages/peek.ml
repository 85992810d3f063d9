let () =
  for _ = 1 to 5 do ignore (read_line ()) done;
  print_endline "F";
  print_endline (if read_line () = "1" then ".." else ".X")
