(do ((line 0 (+ line 1))) ((= line 5)) (read))
(display "F\n")
(force-output)
(display (if (= (read) 1) "..\n" ".X\n"))
